"""A network as GraphML, which Gephi, Cytoscape, igraph and NetworkX open."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from lxml import etree

from byline.results import Column, Profile

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_TYPES = {str: "string", int: "int", float: "double"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_graphml(
    nodes: Sequence[Profile],
    node_columns: Sequence[Column],
    edges: Iterable[tuple[int, int, Profile]],
    edge_columns: Sequence[Column],
    stream: BinaryIO,
) -> None:
    """An edge is the places of its two nodes, and its own fields."""
    with etree.xmlfile(stream, encoding="utf-8") as file:
        file.write_declaration()
        with file.element("graphml", xmlns=_NAMESPACE):
            for owner, columns in (("node", node_columns), ("edge", edge_columns)):
                for at, column in enumerate(columns):
                    key = {"for": owner, "attr.name": _legal(column.name), "attr.type": _TYPES[column.type]}
                    file.write("\n", etree.Element("key", key, id=f"{owner}{at}"))
            with file.element("graph", edgedefault="undirected"):
                for at, node in enumerate(nodes):
                    file.write("\n", _element("node", node, node_columns, id=f"n{at}"))
                for source, target, edge in edges:
                    file.write(
                        "\n", _element("edge", edge, edge_columns, source=f"n{source}", target=f"n{target}")
                    )


def _element(tag: str, record: Profile, columns: Sequence[Column], **attributes: str) -> Any:
    element = etree.Element(tag, attributes)
    for at, column in enumerate(columns):
        if (value := record.get(column.name)) is not None:
            etree.SubElement(element, "data", key=f"{tag}{at}").text = _legal(str(value))
    return element


def _legal(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
