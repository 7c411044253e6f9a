"""Tell the API reference that a `@strict` config is a dataclass, so that it shows the defaults."""

from typing import Any

from griffe import Class, Decorator, ExprName, Extension


class StrictDataclasses(Extension):
    def on_class_instance(self, *, cls: Class, **kwargs: Any) -> None:
        if any(one.callable_path == "huggingface_hub.dataclasses.strict" for one in cls.decorators):
            dataclass = ExprName("dataclasses.dataclass")
            cls.decorators.append(Decorator(dataclass, lineno=None, endlineno=None))
