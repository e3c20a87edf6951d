"""The framing of GDB's remote protocol."""

import re
import select
import socket

MAX_PACKET_BYTES = 0x4000
_PACKET = re.compile(rb"\$([^#$]*)#([0-9a-fA-F]{2})")
_CTRL_C = b"\x03"


class Connection:
    """Packets over a socket. Every method raises `ConnectionError` once GDB has gone."""

    def __init__(self, link: socket.socket) -> None:
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._link, self._received = link, b""

    def receive(self) -> str:
        while True:
            while not (packet := _PACKET.search(self._received)):
                self._fill()
            self._received = self._received[packet.end() :]
            is_intact = _checksum(packet[1]) == int(packet[2], 16)
            self._link.sendall(b"+" if is_intact else b"-")
            if is_intact:
                return packet[1].decode("latin-1")

    def send(self, text: str) -> None:
        payload = text.encode()
        self._link.sendall(b"$%s#%02x" % (payload, _checksum(payload)))

    def print(self, text: str) -> None:
        """Show `text` on GDB's console."""
        self.send("O" + f"{text}\n".encode().hex())

    def take_interrupt(self) -> bool:
        """Return whether the user has pressed Ctrl-C in GDB, without waiting."""
        if select.select([self._link], [], [], 0)[0]:
            self._fill()
        pressed, self._received = _CTRL_C in self._received, self._received.replace(_CTRL_C, b"")
        return pressed

    def _fill(self) -> None:
        if not (data := self._link.recv(MAX_PACKET_BYTES)):
            raise ConnectionError("GDB has closed the connection")
        self._received = self._received[-2 * MAX_PACKET_BYTES :] + data


def _checksum(payload: bytes) -> int:
    return sum(payload) % 256
