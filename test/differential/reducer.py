"""Shrinks a generated kernel for as long as it shows the same fault."""


def reduce_kernel(kernel, still_fails):
    """Edits the kernel in place. `still_fails` takes source text."""
    smallest = str(kernel)
    rejected = set()

    def try_simpler(node):
        nonlocal smallest
        original = node.parts, node.simpler
        for candidate in node.simpler:
            node.parts = getattr(candidate, "parts", [candidate])
            node.simpler = getattr(candidate, "simpler", [])
            text = str(kernel)
            if len(text) < len(smallest) and text not in rejected:
                if still_fails(text):
                    smallest = text
                    return True
                rejected.add(text)
        node.parts, node.simpler = original
        return False

    # Breadth first, so that large parts go before time is spent on what is inside them.
    while True:
        before = smallest
        queue = kernel.roots()
        for node in queue:
            while try_simpler(node):
                pass
            queue += reversed(node.children())
        if smallest == before:
            return smallest
