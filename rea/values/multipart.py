"""The fields of a `multipart/form-data` body."""

from email import message_from_bytes, policy

MULTIPART = "multipart/form-data"


def text_fields(content: bytes, content_type: str) -> list[tuple[str, str]] | None:
    """None if the body is damaged or holds a file, which no state can hold."""
    head = f"Content-Type: {' '.join(content_type.split())}\r\n\r\n".encode()
    message = message_from_bytes(head + content, policy=policy.HTTP)
    fields = []
    for part in message.iter_parts():
        name, value = part.get_param("name", header="content-disposition"), part.get_payload(decode=True)
        if type(name) is not str or type(value) is not bytes or part.get_filename() is not None:
            return None
        try:
            fields.append((name, value.decode()))
        except UnicodeDecodeError:
            return None
    return None if message.defects or not fields else fields
