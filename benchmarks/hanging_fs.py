"""python -m benchmarks.hanging_fs SOURCE MOUNT FLAG: SOURCE at MOUNT, where every call waits while FLAG exists."""

import os
import sys
import time

import mfusepy


class Mirror(mfusepy.Operations):
    use_ns = True

    def __init__(self, source, flag):
        self._source, self._flag = source, flag

    def _real(self, path):
        while os.path.exists(self._flag):
            time.sleep(0.02)
        return self._source + path

    def getattr(self, path, fh=None):
        status = os.lstat(self._real(path))
        return {"st_mode": status.st_mode, "st_size": status.st_size, "st_nlink": 1, "st_mtime": status.st_mtime_ns}

    def readdir(self, path, fh):
        return [".", "..", *os.listdir(self._real(path))]

    def open(self, path, flags):
        return os.open(self._real(path), os.O_RDONLY)

    def read(self, path, size, offset, fh):
        self._real(path)
        return os.pread(fh, size, offset)

    def flush(self, path, fh):
        self._real(path)
        return 0

    def release(self, path, fh):
        os.close(fh)
        return 0


if __name__ == "__main__":
    source, mount, flag = sys.argv[1:]
    mfusepy.FUSE(Mirror(source, flag), mount, foreground=True, ro=True)
