"""What one address may ask of the rooms, so that it can neither guess a code nor keep others waiting."""

import asyncio
from collections import deque
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network
from math import ceil

from starlette.requests import HTTPConnection

from chalknet.app.rooms.limits import Allowance


def address_of(connection: HTTPConnection) -> str:
    """On IPv6 a machine may use any address of its network, so the network counts as one."""
    host = connection.client.host if connection.client else ""
    with suppress(ValueError):
        address = IPv6Address(host)
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return host


class Caller:
    def __init__(self, codes_a_minute: float) -> None:
        self.hashing = asyncio.Lock()
        self._allowance = Allowance(codes_a_minute / 60, codes_a_minute)
        self._tried: deque[str] = deque(maxlen=ceil(codes_a_minute))

    def may_try(self, code: str) -> bool:
        """Only a new code counts, so a hall of phones that await their lecturer makes one guess."""
        if code not in self._tried and self._allowance.take():
            self._tried.append(code)
        return code in self._tried
