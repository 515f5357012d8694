import signal

import pytest

from negfocus_flows.runtime.interrupts import plain_interrupts


def test_ctrl_c_that_a_library_wraps_is_still_ctrl_c():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt), plain_interrupts():
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ValueError("could not serialise") from None
    assert signal.signal(signal.SIGINT, previous) is signal.default_int_handler


def test_another_error_is_left_as_it_is():
    with pytest.raises(ValueError, match="plain"), plain_interrupts():
        raise ValueError("plain")
