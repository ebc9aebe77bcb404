"""Old name."""

from rteframe._runtime.tasks import pack as pack
