# Takes from the wrong end.
class Stack:
    def __init__(self) -> None:
        self.items: list[int] = []

    def push(self, item: int) -> None:
        self.items.append(item)

    def pop(self) -> int:
        if len(self.items) == 0:
            raise IndexError("the stack is empty")
        return self.items.pop(0)

    def is_deep(self) -> bool:
        return len(self.items) > 100
