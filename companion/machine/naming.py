"""Answers to NAME.local on the local network, through changes of address."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from basics.text import Text, t
from companion.machine import network

KIND = "_http._tcp.local."
EVERY = 5.0  # seconds between looks at the addresses: a Pi's Wi-Fi may come up late, or change


@contextmanager
def announced(name: str, host: str, port: int, tell: Callable[[Text], None]) -> Iterator[None]:
    stopped = threading.Event()

    def addresses() -> list[str]:
        everywhere = host in ("", "0.0.0.0")
        return [str(own.ip) for own in network.addresses()] if everywhere else [host]

    def keep() -> None:
        while not stopped.is_set():
            now = addresses()
            with _answering(name, now, port, tell):
                while not stopped.wait(EVERY) and addresses() == now:
                    pass

    thread = threading.Thread(target=keep, name="mdns", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def address(name: str, port: int) -> str:
    return f"http://{name}.local" + ("" if port == 80 else f":{port}")


@contextmanager
def _answering(
    name: str, addresses: list[str], port: int, tell: Callable[[Text], None]
) -> Iterator[None]:
    """A name that cannot be had is only told of: the numbers still work."""
    try:
        import zeroconf
    except ModuleNotFoundError:  # it has no wheel for Python 3.15 on an Intel Mac
        tell(t("A .local name needs zeroconf, which is not installed: use Python 3.13."))
        yield
        return

    with ExitStack() as stack:
        try:
            if addresses:
                responder = stack.enter_context(zeroconf.Zeroconf(interfaces=addresses))
                responder.register_service(
                    zeroconf.ServiceInfo(
                        KIND,
                        f"{name}.{KIND}",
                        port,
                        server=f"{name}.local.",
                        parsed_addresses=addresses,
                    )
                )
                tell(t("It also answers at {link}", link=address(name, port)))
        except zeroconf.NonUniqueNameException:
            tell(t("Another machine is called {name}: choose a name with --name.", name=name))
        except (zeroconf.Error, OSError, ValueError) as error:
            tell(t("Cannot answer as {name}.local: {why}.", name=name, why=str(error)))
        yield
