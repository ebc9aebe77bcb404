"""For readers: files as people save them, with errors that name the file and the line."""

from rteframe._files.atomic import atomic_write
from rteframe._files.cells import cell_text
from rteframe._files.columns import column_key
from rteframe._files.fields import field_of, text_of_parts
from rteframe._files.json import read_json
from rteframe._files.labels import folding_note, normalise_label, parse_class, parse_label
from rteframe._files.literals import parse_cell
from rteframe._files.records import records_table
from rteframe._files.table import Table
from rteframe._files.table_files import read_table
from rteframe._files.text import head, read_text
from rteframe._files.xml import Element, read_xml, xml_root

__all__ = [
    "Element",
    "Table",
    "atomic_write",
    "cell_text",
    "column_key",
    "field_of",
    "folding_note",
    "head",
    "normalise_label",
    "parse_cell",
    "parse_class",
    "parse_label",
    "read_json",
    "read_table",
    "read_text",
    "read_xml",
    "records_table",
    "text_of_parts",
    "xml_root",
]
