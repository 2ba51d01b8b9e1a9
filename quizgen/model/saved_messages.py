"""Messages as plain data, to be stored now and worded later in the language of whoever reads them."""

from msgspec import Struct

from quizgen.model.phrases import Message


class SavedMessage(Struct, frozen=True, omit_defaults=True):
    """A `Message` that msgspec can encode. If a later catalogue lacks its wording, it is shown in English."""

    english: str
    plural: str = ""
    slots: dict[str, "str | int | float | SavedMessage"] = {}


def saved(message: Message) -> SavedMessage:
    slots: dict[str, str | int | float | SavedMessage] = {}
    for name, value in message.slots.items():
        if isinstance(value, Message):
            slots[name] = saved(value)
        else:
            slots[name] = value if isinstance(value, int | float) else str(value)
    return SavedMessage(message.phrase.english, message.phrase.plural, slots)


def restored(stored: str | SavedMessage) -> Message:
    """Earlier releases stored a message as its English text."""
    if isinstance(stored, str):
        return Message(stored)
    slots = {name: restored(each) if isinstance(each, SavedMessage) else each for name, each in stored.slots.items()}
    return Message(stored.english, stored.plural, **slots)
