import pytest
from stack import Stack


def test_push_then_pop():
    stack = Stack()
    stack.push(1)
    stack.push(2)
    assert stack.pop() == 2


@pytest.mark.parametrize("count", [1, 3])
def test_empties_again(count):
    stack = Stack()
    for item in range(count):
        stack.push(item)
    assert sorted(stack.pop() for _ in range(count)) == list(range(count))


def test_pop_refuses_when_empty():
    with pytest.raises(IndexError):
        Stack().pop()


def test_starts_shallow():
    assert not Stack().is_deep()
