"""The echoes that can be modelled: how long, how late and how faint. Lengths are in samples."""

from voice_oink.hearing.dsp.spectra import CHUNK

TAPS = 10 * CHUNK
"""How much of the room is modelled: 320 ms, by when a living room has died away by 30 dB."""

REACH = 36 * CHUNK
"""The longest delay looked for: 1.15 s, enough for a television and a Bluetooth headset."""

LEAD = 160
"""Taps kept before the loudest, because the direct sound may be weaker than a reflection."""

EARLIEST = -224
"""The least delay of the first tap, which comes before the sound when there is no delay at all."""

TINY = 1e-14
"""A power below any recording's noise, which keeps digital silence from dividing by zero."""
