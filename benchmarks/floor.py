"""The floor: a route that only parses its body, with orjson and no garbage collector."""

import gc

import orjson
from flask import Flask, request

gc.disable()
app = Flask(__name__)


@app.post("/parse")
def parse():
    return {"keys": len(orjson.loads(request.get_data()))}
