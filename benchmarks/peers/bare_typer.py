"""The least that a Typer program's --help can cost."""

import typer


def main(name: str) -> None:
    """Greet someone."""
    print(name)


if __name__ == "__main__":
    typer.run(main)
