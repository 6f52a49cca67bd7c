"""Qt's SVG, made to look the same in every program that opens it."""

import re
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"
NUMBER = r"-?[\d.]+(?:e[+-]?\d+)?"
POINT = re.compile(f"({NUMBER}),({NUMBER})")
NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")
EMPTY = (f"{SVG}g", f"{SVG}title", f"{SVG}desc")
FONTS = "Inter, Helvetica, Arial, sans-serif"

ElementTree.register_namespace("", SVG[1:-1])
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


def _place_on_page(shape: ElementTree.Element, matrix: list[float]) -> None:
    """Move a shape's points from the plot's units to the page's."""
    a, b, c, d, e, f = matrix
    if shape.tag == f"{SVG}rect":
        x, y, w, h = (float(shape.attrib.pop(name)) for name in ("x", "y", "width", "height"))
        shape.tag = f"{SVG}path"
        shape.set("d", f"M{x},{y} L{x + w},{y} L{x + w},{y + h} L{x},{y + h} Z")

    def moved(point: re.Match[str]) -> str:
        x, y = float(point[1]), float(point[2])
        return f"{a * x + c * y + e:.2f},{b * x + d * y + f:.2f}"

    for name in {"d", "points"} & set(shape.attrib):
        shape.set(name, POINT.sub(moved, shape.attrib[name]))


def _fix_lines(group: ElementTree.Element) -> bool:
    """Many programs ignore `vector-effect`, and would draw a line as wide as a unit of the axes.

    Returns whether the group had lines in a plot's units.
    """
    if not any(shape.get("vector-effect") == "non-scaling-stroke" for shape in group):
        return False
    transform = group.attrib.pop("transform", "matrix(1,0,0,1,0,0)")
    matrix = list(map(float, re.findall(NUMBER, transform)))
    for shape in group:
        if shape.get("vector-effect") == "non-scaling-stroke":
            _place_on_page(shape, matrix)
        else:
            shape.set("transform", transform)
    return matrix[0] != matrix[3]


def portable(svg: bytes, width: float, height: float) -> bytes:
    root = ElementTree.fromstring(NOT_XML.sub(b"", svg))
    # Qt leaves an item's clip on the items after it. Only a plot's lines can leave their box.
    for outer in list(root.iter(f"{SVG}g")):
        had_lines = [_fix_lines(group) for group in outer.findall(f"{SVG}g")]
        if not any(had_lines):
            outer.attrib.pop("clip-path", None)
    for element in reversed(list(root.iter())):  # Qt opens a group at every change of pen
        element.attrib.pop("vector-effect", None)
        element.attrib.pop("font-family", None)
        element[:] = [child for child in element if len(child) or child.tag not in EMPTY]
    root.attrib.update({"width": f"{width:g}mm", "height": f"{height:g}mm", "font-family": FONTS})
    return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
