"""Writers of Caliper's two formats."""
import json

INT, STRING, DOUBLE = 1, 3, 5
AS_VALUE, HIDDEN, NESTED = 1, 128, 256


class Stream:
    """Each method writes records, and returns the id of the node that they define."""

    def __init__(self, first_id=12):
        self.text, self.next_id = "", first_id
        self.alias = self.attribute("attribute.alias", STRING)
        self.unit = self.attribute("attribute.unit", STRING)
        self.region = self.attribute("region", STRING, NESTED)

    def node(self, attribute, data, parent=None):
        self.text += f"__rec=node,id={self.next_id},attr={attribute},data={data}"
        self.text += "\n" if parent is None else f",parent={parent}\n"
        self.next_id += 1
        return self.next_id - 1

    def attribute(self, name, kind, properties=0, alias=None, unit=None):
        parent = kind if unit is None else self.node(self.unit, unit, kind)
        parent = parent if alias is None else self.node(self.alias, alias, parent)
        return self.node(8, name, self.node(10, properties, parent))

    def record(self, references, immediates, kind="ctx"):
        fields = {"ref": references, "attr": immediates.keys(), "data": immediates.values()}
        self.text += f"__rec={kind}" + "".join(
            f",{key}=" + "=".join(map(str, items)) for key, items in fields.items() if items) + "\n"


def as_cali(records, globals_):
    """In a record, a number is an immediate value, and a list of names a reference, root first."""
    stream, attributes, nodes = Stream(), {}, {}

    def attribute(name, kind, properties):
        if name not in attributes:
            attributes[name] = stream.attribute(name, kind, properties)
        return attributes[name]

    def reference(name, labels):
        key = (name, *labels)
        if labels and key not in nodes:
            kind = attribute(name, STRING, NESTED if name in ("path", "phase") else 0)
            nodes[key] = stream.node(kind, labels[-1], reference(name, labels[:-1]))
        return nodes.get(key)

    for kind, record in [*(("ctx", record) for record in records), ("globals", globals_)]:
        stream.record(
            [reference(name, value) for name, value in record.items() if isinstance(value, list)],
            {attribute(name, DOUBLE, AS_VALUE | HIDDEN * name.startswith("avg.")): value
             for name, value in record.items() if not isinstance(value, list)}, kind)
    return stream.text


def as_json_split(records, globals_):
    """The same records, as Caliper would write them in json-split."""
    is_value = {name: not isinstance(value, list)
                for record in records for name, value in record.items()}
    nodes, indices = [], {}

    def cell(name, value):
        if not isinstance(value, list):
            return value
        key = (name, *value)
        if value and key not in indices:
            nodes.append({"label": value[-1], "column": name, "parent": cell(name, value[:-1])})
            indices[key] = len(nodes) - 1
        return indices.get(key)

    data = [[cell(name, record.get(name)) for name in is_value] for record in records]
    return json.dumps({"data": data, "columns": list(is_value), "nodes": nodes,
                       "column_metadata": [{"is_value": kind} for kind in is_value.values()],
                       **globals_})
