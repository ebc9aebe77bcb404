"""The errors that rteframe raises on purpose."""


class RteframeError(Exception):
    """A failure whose message tells the user what happened and what to do."""


class InputError(RteframeError):
    """The user's files or options are wrong."""


class PluginError(RteframeError):
    """A plugin's part raised an exception or broke its contract."""


class ResourceError(RteframeError):
    """A corpus, model, library or service that the job needs is out of reach."""


def missing_extra(purpose: str, extra: str) -> ResourceError:
    """The error for an optional library that is not installed."""
    return ResourceError(
        f"{purpose} needs the '{extra}' extra. In rteframe's source folder, run: pip install \".[{extra}]\""
    )
