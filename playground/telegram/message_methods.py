"""The Bot API methods that send, edit and delete messages and answer taps."""

import hashlib
import io

from playground.telegram.chats import Chat, Group, Message, PrivateChat
from playground.telegram.html import utf16_length
from playground.telegram.keyboards import Keyboard, check_apps, read_bot_link, read_keyboard
from playground.telegram.state import State
from playground.telegram.text import LONGEST_ANSWER, LONGEST_CAPTION, LONGEST_TEXT, Text, read_text
from playground.telegram.wire import Json, Parameters, Upload, bad_request

TAP_LIFETIME = 15
DELETABLE_FOR = 48 * 3600
MOST_DELETED = 100
LARGEST_PHOTO = 10 * 2**20


def send_message(state: State, given: Parameters) -> Json:
    text = _text(state, given)
    return _send(state, given, _draft(state, given, text, "text messages"))


def send_photo(state: State, given: Parameters) -> Json:
    photo = _file(state, given, "photo")
    width, height = _photo_size(photo)
    message = _draft(state, given, _caption(state, given), "photos")
    message.photo = photo
    message.extra = {"photo": [_keep(state, photo) | {"width": width, "height": height}]}
    return _send(state, given, message)


def send_document(state: State, given: Parameters) -> Json:
    document = _file(state, given, "document")
    message = _draft(state, given, _caption(state, given), "documents")
    message.document = document
    described = {"file_name": document.name, "mime_type": document.mime_type}
    message.extra = {"document": _keep(state, document) | described}
    return _send(state, given, message)


def send_voice(state: State, given: Parameters) -> Json:
    """An upload, or by the id of a note that has been sent before."""
    voice = state.voice_notes.get(given.text("voice"))
    if upload := given.upload("voice"):
        voice = _keep(state, upload) | {"duration": 1}
        state.voice_notes[voice["file_id"]] = voice
    if voice is None:
        raise bad_request("wrong file identifier/HTTP URL specified")
    message = _draft(state, given, _caption(state, given), "voice notes")
    message.extra = {"voice": voice}
    return _send(state, given, message)


def edit_message_text(state: State, given: Parameters) -> Json:
    text = _text(state, given)
    message = _editable(state, given)
    if message.photo or message.document:
        raise bad_request("there is no text in the message to edit")
    return _edit(state, message, text, _keyboard(state, given))


def edit_message_caption(state: State, given: Parameters) -> Json:
    caption = _caption(state, given)
    message = _editable(state, given)
    if not (message.photo or message.document):
        raise bad_request("there is no caption in the message to edit")
    return _edit(state, message, caption, _keyboard(state, given))


def edit_message_reply_markup(state: State, given: Parameters) -> Json:
    message = _editable(state, given)
    text = Text(message.text, message.entities)
    return _edit(state, message, text, _keyboard(state, given))


def delete_message(state: State, given: Parameters) -> bool:
    chat = state.reachable_chat(given)
    message = chat.find(given.number("message_id"))
    if message is None:
        raise bad_request("message to delete not found")
    _check_deletable(state, message)
    state.remove(message)
    return True


def delete_messages(state: State, given: Parameters) -> bool:
    """Those that are not found are passed over. One that may not be deleted fails them all."""
    chat, ids = state.reachable_chat(given), given.nested("message_ids", list)
    if not ids:
        raise bad_request("message identifiers are not specified")
    if len(ids) > MOST_DELETED:
        raise bad_request("too many message identifiers specified")
    found = [message for message in map(chat.find, ids) if message]
    for message in found:
        _check_deletable(state, message)
    for message in found:
        state.remove(message)
    return True


def _check_deletable(state: State, message: Message) -> None:
    chat = message.chat
    allowed = message.from_bot or not isinstance(chat, Group) or chat.bot_status == "administrator"
    if not allowed or state.clock() - message.date > DELETABLE_FOR:
        raise bad_request("message can't be deleted")


def answer_callback_query(state: State, given: Parameters) -> bool:
    tap = state.open_taps.get(given.text("callback_query_id"))
    if tap is None or state.clock() - tap.at > TAP_LIFETIME:
        raise bad_request("query is too old and response timeout expired or query ID is invalid")
    text, url = given.text("text"), given.text("url")
    if utf16_length(text) > LONGEST_ANSWER:
        raise bad_request("MESSAGE_TOO_LONG")
    if url and not ((link := read_bot_link(url, state.username)) and link.kind == "start"):
        raise bad_request("URL_INVALID")
    tap.text, tap.alert, tap.url, tap.answered = text, given.flag("show_alert"), url, True
    del state.open_taps[tap.id]
    return True


def _formatted(state: State, given: Parameters, field: str, entities_field: str) -> Text:
    marked = given.nested(entities_field, list)
    plain, entities = read_text(given.text(field), given.text("parse_mode"), marked)
    # A mention of someone whom Telegram does not know stays plain text.
    known = []
    for entity in entities:
        if entity["type"] != "text_mention":
            known.append(entity)
        elif user := state.users.get(entity.get("user", {}).get("id")):
            known.append(entity | {"user": user})
    return Text(plain, known)


def _text(state: State, given: Parameters) -> Text:
    text = _formatted(state, given, "text", "entities")
    if not text.plain:
        raise bad_request("message text is empty")
    if utf16_length(text.plain) > LONGEST_TEXT:
        raise bad_request("message is too long")
    return text


def _caption(state: State, given: Parameters) -> Text:
    caption = _formatted(state, given, "caption", "caption_entities")
    if utf16_length(caption.plain) > LONGEST_CAPTION:
        raise bad_request("message caption is too long")
    return caption


def _keyboard(state: State, given: Parameters) -> Keyboard:
    keyboard = read_keyboard(given.nested("reply_markup", dict), state.username)
    is_private = given.number("chat_id") > 0
    check_apps(keyboard, is_private=is_private, allows_http=state.account.is_on_test_server)
    return keyboard


def _file(state: State, given: Parameters, field: str) -> Upload:
    upload = given.upload(field) or state.files.get(given.text(field))
    if upload is None and given.text(field):
        raise bad_request("wrong file identifier/HTTP URL specified")
    if upload is None:
        raise bad_request(f"there is no {field} in the request")
    if not upload.content:
        raise bad_request("file must be non-empty")
    return upload


def _photo_size(photo: Upload) -> tuple[int, int]:
    from PIL import Image

    if len(photo.content) > LARGEST_PHOTO:
        raise bad_request(f"file of size {len(photo.content)} bytes is too big for a photo")
    try:
        width, height = Image.open(io.BytesIO(photo.content)).size
    except (OSError, Image.DecompressionBombError):
        raise bad_request("IMAGE_PROCESS_FAILED") from None
    if width + height > 10_000 or max(width, height) > 20 * min(width, height):
        raise bad_request("PHOTO_INVALID_DIMENSIONS")
    return width, height


def _keep(state: State, upload: Upload) -> Json:
    file_id = hashlib.blake2s(upload.content, digest_size=12).hexdigest()
    state.files[file_id] = upload
    return {"file_id": file_id, "file_unique_id": file_id[:12], "file_size": len(upload.content)}


def _draft(state: State, given: Parameters, text: Text, what: str) -> Message:
    keyboard = _keyboard(state, given)
    chat = state.reachable_chat(given)
    reply_to = _answered_message(chat, given)
    topic = given.number("message_thread_id") or (reply_to.topic if reply_to else None)
    if isinstance(chat, Group):
        chat.check_may_post(what, topic)
    elif topic and not (isinstance(chat, PrivateChat) and topic in chat.topics):
        raise bad_request("message thread not found")
    return Message(chat, state.bot, *text, keyboard, reply_to=reply_to, topic=topic)


def _answered_message(chat: Chat, given: Parameters) -> Message | None:
    reply = Parameters(given.nested("reply_parameters", dict))
    message_id = reply.number("message_id") or given.number("reply_to_message_id")
    if not message_id:
        return None
    message = chat.find(message_id)
    optional = any(source.flag("allow_sending_without_reply") for source in (reply, given))
    if message is None and not optional:
        raise bad_request("message to be replied not found")
    return message


def _send(state: State, given: Parameters, message: Message) -> Json:
    state.admit(message.chat)
    message.silent = given.flag("disable_notification")
    if isinstance(message.chat, Group):
        message.chat.bot_posted_last = True
    return state.post(message).to_json()


def _editable(state: State, given: Parameters) -> Message:
    message = state.reachable_chat(given).find(given.number("message_id"))
    if message is None:
        raise bad_request("message to edit not found")
    if not message.from_bot:
        raise bad_request("message can't be edited")
    return message


def _edit(state: State, message: Message, text: Text, keyboard: Keyboard) -> Json:
    if (*text, keyboard) == (message.text, message.entities, message.keyboard):
        raise bad_request(
            "message is not modified: specified new message content and reply markup are "
            "exactly the same as a current content and reply markup of the message"
        )
    state.admit(message.chat)
    message.text, message.entities, message.keyboard = *text, keyboard
    state.mark_edited(message)
    return message.to_json()
