"""Who is who, with nothing stored: public names are hashes of secrets that only their owners hold."""

import hashlib
import re
import unicodedata

# No 0, 1, I, L or O, which are misread from the back of a hall.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
LENGTH = 8


def code_of(secret: str) -> str:
    """A room's code. Any secret that gives the same code could reopen the room, and a code has only 40 bits,
    so the hash is a slow one: finding such a secret takes centuries of processor time."""
    number = int.from_bytes(hashlib.scrypt(secret.encode(), salt=b"chalknet room", n=2**14, r=8, p=1))
    return "".join(ALPHABET[number // len(ALPHABET) ** place % len(ALPHABET)] for place in range(LENGTH))


def tidy(typed: str) -> str:
    """A code as URLs spell it, from one typed in any case, with spaces or a dash, or in full width."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed)).upper()


def is_code(text: str) -> bool:
    return len(text) == LENGTH and set(text) <= set(ALPHABET)


def student_id(code: str, key: str) -> str:
    """What the lecturer knows a student by. It does not give the key away, and differs from room to room."""
    return hashlib.sha256(f"{code} {key}".encode()).hexdigest()[:24]
