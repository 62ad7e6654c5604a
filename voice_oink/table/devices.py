"""The microphones, for screens, which don't touch `sound/` themselves."""

from voice_oink.sound.devices import NO_MICROPHONE, Device, microphones

__all__ = ["NO_MICROPHONE", "Device", "microphones"]
