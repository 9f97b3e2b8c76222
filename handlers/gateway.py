"""The Lambda entry point for the live table, behind API Gateway: its page, and its sockets."""

import base64
from typing import Any

from handlers.live.document import page_response
from handlers.live.requests import handle_message
from handlers.on_lambda import process, run


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    if socket := event["requestContext"].get("connectionId"):
        if event["requestContext"]["eventType"] == "MESSAGE":
            run(lambda bot: handle_message(bot, socket, event.get("body") or ""))
        return {"statusCode": 200}
    bot, _ = process()
    status, headers, body = page_response(event.get("headers") or {}, bot.settings.socket_url)
    encoded = base64.b64encode(body).decode()
    return {"statusCode": status, "headers": headers, "body": encoded, "isBase64Encoded": True}
