"""The files of a fine-tuned encoder, with nothing left in them that points elsewhere.

`trust_remote_code=False` is not enough. A config can still send transformers to another file,
or name an attention kernel on the Hub, which is code. So it is shown a copy without such entries.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

MAX_LAYERS = 1000
_CONFIGS = ("config.json", "tokenizer_config.json", "special_tokens_map.json")
_POINTER = re.compile(
    r".*(_files?|_path)|.*(_implementation|backbone).*"
    r"|vocab|merges|init_inputs|auto_map|quantization_config"
    r"|num_labels"  # of no use here, and a table is made with that many rows
)
_TOKENS = re.compile(r".*_tokens?(_decoder)?")  # whose slashes, as in </s>, are text


def write_plain_copy(files: Mapping[str, bytes], folder: Path) -> None:
    """Write an encoder's files to `folder`, without the config entries that point elsewhere.

    Raises:
        ValueError: If a config is not JSON, or asks for more than MAX_LAYERS layers.
    """
    for name, content in files.items():
        plain = json.dumps(_plain(json.loads(content))).encode() if name in _CONFIGS else content
        (folder / name).write_bytes(plain)


def _plain(value: Any) -> Any:
    """Copy JSON data without its paths, and without the keys that name files or code.

    >>> _plain({"eos_token": "</s>", "vocab": "words.txt", "inner": {"base": "owner/name", "n": 3}})
    {'eos_token': '</s>', 'inner': {'n': 3}}
    """
    if isinstance(value, list):
        return [_plain(item) for item in value if not _is_path(item)]
    if not isinstance(value, dict):
        return value
    for key, inner in value.items():
        if "layer" in key and isinstance(inner, int) and inner > MAX_LAYERS:
            raise ValueError(f"its {key} is over {MAX_LAYERS:,}")
    kept = {}
    for key, inner in value.items():
        if _TOKENS.fullmatch(key):
            kept[key] = inner
        elif not (_POINTER.fullmatch(key) or _is_path(inner)):
            kept[key] = _plain(inner)
    return kept


def _is_path(value: object) -> bool:
    return isinstance(value, str) and ("/" in value or "\\" in value)
