"""mpv's audio filters for a gain and for fades. Times are those of the file."""

BRIEF_S = 0.1
# At most, until a filter that is added to a playing track is heard. A smaller buffer underruns on ALSA.
LAG_S = 0.4
_WAKING_S = 0.02  # a sound server may swallow this much of a new stream
_CEILING = 0.84  # -1.5 dBFS leaves room for resampling, and for an overlap


def chain(gain_db: float | None, start_s: float, fade_in_s: float, *, old_ffmpeg: bool) -> str:
    """`old_ffmpeg` cannot make up for the limiter's delay of 5 ms."""
    steps = []
    if gain_db is not None:
        steps += [f"volume={gain_db}dB", f"alimiter=limit={_CEILING}:level=0" + ("" if old_ffmpeg else ":latency=1")]
    if fade_in_s == BRIEF_S:
        steps.append(f"afade=t=in:st={start_s + _WAKING_S:.3f}:d={BRIEF_S}:curve=hsin")
    elif fade_in_s:
        steps.append(f"afade=t=in:st={start_s:.3f}:d={fade_in_s:.3f}:curve=qsin")
    return _lavfi(*steps, "asetnsamples=n=1024:p=0")  # a long frame would add to the lag


def fade_out(start_s: float, end_s: float) -> str:
    """Two such curves keep the power even."""
    return _lavfi(f"afade=t=out:st={start_s:.3f}:d={end_s - start_s:.3f}:curve=qsin")


def fade_out_at_once() -> str:
    """From the first sample that it gets. afade must be told a time, and mpv's volume moves in audible steps."""
    return _lavfi(f"aeval='val(ch)*cos(PI/2*min(1,n/s/{BRIEF_S}))':c=same")


def _lavfi(*steps: str) -> str:
    return f"lavfi=[{','.join(steps)}]"
