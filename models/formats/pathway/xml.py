"""XML that can neither reach for another file nor expand."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from models.errors import InputError


def parse(text: str) -> Element:
    """The tree, without namespaces and with its attributes' names in lower case."""
    try:
        root: Element = fromstring(text.lstrip())
    except DefusedXmlException as error:
        raise InputError(
            "it declares XML entities, which no pathway needs. They are not followed."
        ) from error
    except (ParseError, ValueError) as error:
        raise InputError(f"its XML is malformed or cut off ({error}).") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2].lower(): value for key, value in element.items()}
    return root


def numbers(element: Element | None, *names: str) -> list[float]:
    """These attributes as numbers, or none unless all are there and of a sane size."""
    if element is None:
        return []
    try:
        values = [float(element.attrib[name]) for name in names]
    except KeyError, ValueError:
        return []
    return values if all(abs(value) < 1e7 for value in values) else []
