"""runner.py MODULE: unittest, with an exit status that tells CTest when any test was skipped."""
import sys
import unittest

SKIPPED = 77


def main() -> int:
    result = unittest.main(module=None, verbosity=2, exit=False).result
    for test, reason in result.skipped:
        print(f"Skipped {test.id()}: {reason}", file=sys.stderr)

    if not result.wasSuccessful() or not (result.testsRun or result.skipped):
        return 1
    return SKIPPED if result.skipped else 0


if __name__ == "__main__":
    sys.exit(main())
