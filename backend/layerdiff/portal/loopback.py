"""Addresses that never leave this machine."""

import ipaddress
from urllib.parse import urlsplit

import httpx


def host_name(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def is_private_channel(address: str) -> bool:
    """Whether a secret may be sent there."""
    try:
        url = httpx.URL(address)
    except (httpx.InvalidURL, UnicodeError):
        return False
    if url.scheme == "http":
        return is_loopback(url.host)
    return url.scheme == "https" and bool(url.host)
