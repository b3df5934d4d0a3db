"""Makes an accent colour readable on the light page and on the dark one."""

import colorsys

_LEAST_CONTRAST = 5  # WCAG asks for 4.5, and the tinted boxes need a little more.


def readable(accent: str, background: str) -> str:
    """Lighten or darken the accent until it stands out. Colours are written as #rrggbb."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(accent))
    ground = _luminance(_channels(background))
    for step in range(101):
        level = lightness + (step if ground < 0.5 else -step) / 100
        channels = colorsys.hls_to_rgb(hue, min(max(level, 0), 1), saturation)
        dark, light = sorted((ground, _luminance(channels)))
        if (light + 0.05) / (dark + 0.05) >= _LEAST_CONTRAST:
            break
    return "#" + bytes(round(channel * 255) for channel in channels).hex()


def _channels(colour: str) -> tuple[float, ...]:
    return tuple(byte / 255 for byte in bytes.fromhex(colour.removeprefix("#")))


def _luminance(channels: tuple[float, ...]) -> float:
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return float(sum(c * w for c, w in zip(linear, (0.2126, 0.7152, 0.0722), strict=True)))
