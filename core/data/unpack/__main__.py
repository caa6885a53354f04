import json
import marshal
import os
import sys
import warnings
from importlib import import_module

from chalknet.core.data.unpack import Room, TooLarge

warnings.simplefilter("ignore")
job = json.loads(sys.argv[1])
reader = import_module(f"{__package__}.{job.pop('format')}")
try:
    reply = reader.read(sys.stdin.buffer.read(), Room(*job.pop("room")), **job)
except TooLarge as error:
    reply = {"too_large": error.args}
sys.stdout.buffer.write(marshal.dumps(reply))
sys.stdout.buffer.flush()
os._exit(0)  # tidying up takes longer than reading a small file
