"""Errors whose message names the cause and what to do, fit to show to a user."""


class UnreadableImageError(ValueError):
    """The bytes are not an image that can be read; trying again will not help."""


class UnreadableBookError(UnreadableImageError):
    """The same of a book or an archive, or of one file in it."""


class UntaggedPdfError(UnreadableBookError):
    """A PDF has no structure in which alt text could stand."""


class SetupError(RuntimeError):
    """Something that every image needs is missing, such as an OCR program or language."""


class TemporaryFolderError(SetupError):
    """The system's temporary folder is full or closed, which is the fault of no file."""


class DeviceError(SetupError):
    """The GPU failed or is full, after which only a new process can use it."""
