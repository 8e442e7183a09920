"""What a test does with a page, in any browser."""
import json

TIMEOUT_S = 120


class Page:
    """A browser adds open(), reload(), evaluate(), move(), drag(), press(), resize() and pdf().

    drag() takes "mouse" or "touch", and the places from pressing to releasing; one is a click.
    """

    def each(self, selector, expression):
        """The expression's value for each `element` that matches."""
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(element => {expression})")

    def texts(self, selector):
        return self.each(selector, "element.textContent")

    def rows(self, selector):
        """The texts of the cells of each row in the body of a table."""
        return self.each(f"{selector} tbody tr", "[...element.cells].map(c => c.textContent)")

    def find(self, selector, text="", across=0.5, down=0.5):
        """A place in the first match whose text begins so, which is scrolled into view."""
        return self.evaluate(f"""(() => {{
            const element = [...document.querySelectorAll({json.dumps(selector)})]
                .find(match => match.textContent.startsWith({json.dumps(text)}));
            element.scrollIntoView({{block: 'center'}});
            const box = element.getBoundingClientRect();
            return {{x: box.left + {across} * box.width, y: box.top + {down} * box.height}};
        }})()""")

    def tip(self):
        """The tooltip, as a dict of its values and its "title"."""
        shown = "#tooltip:not([hidden])"
        return {"title": "".join(self.texts(f"{shown} strong")),
                **dict(zip(self.texts(f"{shown} dt"), self.texts(f"{shown} dd")))}

    def hover(self, selector, text="", across=0.5, down=0.5):
        self.move(self.find(selector, text, across, down))
        return self.tip()

    def click(self, selector, text=""):
        self.drag("mouse", self.find(selector, text))

    def go(self, steps):
        """Back, or forward, within the page."""
        self.evaluate(f"""new Promise(done => {{
            addEventListener('popstate', () => done(), {{once: true}});
            history.go({steps});
        }})""")

    def tab_to(self, selector):
        """Follows the link to its section with Enter, and presses Tab until it has the focus."""
        self.evaluate(f"""document.querySelector(`nav [data-section=${{
            document.querySelector({json.dumps(selector)}).closest('section').id}}]`).focus()""")
        self.press("Enter")
        for _ in range(40):
            self.press("Tab")
            if self.evaluate(f"document.activeElement.matches({json.dumps(selector)})"):
                return
        raise AssertionError(f"the Tab key does not reach {selector}")

    def enter(self, selector, value):
        """Sets a field or a menu, as typing or choosing would."""
        self.each(selector, f"""[element.value = {json.dumps(value)},
            ...['input', 'change'].map(type => element.dispatchEvent(new Event(type)))]""")
