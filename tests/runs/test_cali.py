"""Caliper's native stream."""
import gzip
import math

from caliper import AS_VALUE, DOUBLE, HIDDEN, INT, NESTED, STRING, Stream
from call_trees import ReaderTest, metadata, metrics, statistics, threads, values


def ranked_stream(first_id=12):
    stream = Stream(first_id)
    time = stream.attribute("sum#time.duration", DOUBLE, AS_VALUE, unit="sec")
    rank = stream.attribute("mpi.rank", INT, AS_VALUE)
    slot = stream.attribute("min#aggregate.slot", INT, AS_VALUE, alias="Node order")
    secret = stream.attribute("secret", INT, AS_VALUE | HIDDEN)
    loop, host = stream.attribute("loop", STRING, NESTED), stream.attribute("host", STRING)
    main = stream.node(stream.region, "main")
    inner = stream.node(loop, r"a\,b\=c\\", stream.node(host, "n1", main))

    stream.record([main], {time: 1, rank: 0, slot: 4, secret: 9})
    stream.record([inner], {time: 2, rank: 0})
    stream.record([inner, stream.node(rank, 2)], {time: 0.5})
    stream.record([inner], {time: 4, rank: 0})
    stream.record([stream.node(host, "n2")], {stream.attribute("size", INT, AS_VALUE): 30},
                  "globals")
    return stream


def spot_stream(least, greatest, mean, total):
    stream = Stream()
    columns = [stream.attribute(f"{operation}#inclusive#sum#time.duration", DOUBLE, AS_VALUE,
                                alias=alias, unit="sec")
               for operation, alias in [("min", "Min time/rank"), ("max", "Max time/rank"),
                                        ("avg", "Avg time/rank"), ("sum", "Total time")]]
    channel, main = stream.attribute("spot.channel", STRING), stream.node(stream.region, "main")
    for name in "regionprofile", "timeseries":
        stream.record([main, stream.node(channel, name)],
                      dict(zip(columns, (least, greatest, mean, total))))
    return stream


class CaliTest(ReaderTest):
    def test_nested_attributes_make_the_path(self):
        for first_id in 12, 16380, 2**63:
            result = self.reduce(self.write("run.cali", ranked_stream(first_id).text))

            self.assertEqual(values(result, "time"), {"main": 1, "main/a,b=c\\": 6})
            self.assertEqual(values(result, "time (inc)", rank=2),
                             {"main": 0.5, "main/a,b=c\\": 0.5})
            self.assertEqual([(row["name"], row["unit"], row["derived"])
                              for row in result["metrics"]],
                             [("time", "s", 0), ("time (inc)", "s", 1)])
            self.assertEqual([row["type"] for row in result["nodes"]], ["region", "loop"])
            self.assertEqual(threads(result), [(0, 0), (2, 0)])
            self.assertEqual(metadata(result), {"host": "n2", "size": "30"})
            self.assertEqual(list(result.warnings()), ["missing_rank"])

    def test_spot_files_give_their_own_imbalance_and_rules(self):
        self.write("runs/a.cali", spot_stream(1, 6, 4, 16).text)
        self.write("runs/b.cali", spot_stream(0, 3, 2, 4).text)
        result = self.reduce(self.directory / "runs")
        total = statistics(result, "Total time")["main"]

        self.assertEqual((total["sum"], total["rank_imbalance"]), (16, 1.5))
        self.assertTrue(math.isnan(total["thread_imbalance"]))
        self.assertEqual(metrics(result)["Avg time/rank"]["scope"], "inclusive")
        self.assertEqual({result["metrics"][row["metric"]]["name"]: row["combined"]
                          for row in result["ensemble"]},
                         {"Min time/rank": 0, "Max time/rank": 6, "Avg time/rank": 3,
                          "Total time": 20, "Total time (self)": 20})
        self.assertEqual(result.warnings()["other_channel"]["count"], 2)

    def test_regions_may_be_ten_thousand_deep(self):
        stream, node = Stream(), None
        time = stream.attribute("sum#time.duration", DOUBLE, AS_VALUE)
        for _ in range(10000):
            node = stream.node(stream.region, "f", node)
            stream.record([node], {time: 1})
        result = self.reduce(self.write("deep.cali", stream.text))

        self.assertEqual([row["sum"] for row in result["statistics"] if row["metric"] == 1],
                         list(range(10000, 0, -1)))

    def test_files_as_they_are_saved(self):
        text = ranked_stream().text.encode()
        clean = self.reduce(self.write("stream", text))

        for contents in gzip.compress(text), b"\xef\xbb\xbf" + text.replace(b"\n", b" \r\n\r\n"):
            self.assert_same(clean, self.reduce(self.write("stream", contents)))
        result = self.reduce(self.write("stream", text[:-1]))
        self.assertEqual(result["statistics"], clean["statistics"])
        self.assertIn("no_line_end", result.warnings())

    def test_a_file_does_not_see_the_nodes_of_the_one_before(self):
        for first_id in 12, 2**40:
            stream = ranked_stream(first_id)
            self.write("runs/a.cali", stream.text)
            self.write("runs/b.cali", f"__rec=ctx,ref={stream.region}\n")
            self.refuse_input(self.directory / "runs", "b.cali:1: no earlier line defines")

    def test_damage_is_named(self):
        stream = Stream()
        time = stream.attribute("time", DOUBLE, AS_VALUE)
        rank, main = stream.attribute("mpi.rank", INT, AS_VALUE), stream.node(stream.region, "main")
        for line, cause in [
                ("__rec=ctx,ref=99\n", "no earlier line defines the node '99'"),
                ("__rec=node,id=99,attr=8,data=x,parent=99\n", "defines the node '99'"),
                ("__rec=node,id=99,attr=8\n", "one id, attr and data"),
                (f"__rec=ctx,attr={main},data=1\n", "is used as an attribute"),
                (f"__rec=ctx,ref={main},attr={time}={rank},data=1\n", "2 attributes but 1 values"),
                (f"__rec=ctx,ref={main},attr={time},data=1.5s\n", "'1.5s' of time is not a number"),
                (f"__rec=ctx,ref={main},attr={rank},data=-1\n", "'-1' is not an MPI rank"),
                ("__rec=ctx,data=\\\n", "ends in a backslash"),
                ("Segmentation fault\n", "must begin __rec="),
                ("__rec=node,id=99,attr=8,data=mai", "cut short"),
                (f"__rec=ctx,ref={main}", "cut short")]:
            self.refuse_input(self.write("bad.cali", stream.text + line), "bad.cali:12:", cause)
