"""Prints the entities and relations of a text file: python examples/demo.py [FILE]"""

import sys
from pathlib import Path

import erica_plugins
from erica_plugins.errors import exit_on_bad_input
from erica_plugins.files import open_text


def main(path: Path) -> None:
    with open_text(path) as file:
        text = file.read()
    document = erica_plugins.load()(text)
    entities = document.entities or ()
    print(text.strip(), "\n\nEntities")
    for entity in entities:
        print(f"  {entity.type:<5} {', '.join(map(document.text_of, entity.mentions))}")
    print("\nRelations")
    for relation in document.relations or ():
        head, tail = entities[relation.head].name, entities[relation.tail].name
        print(f"  {relation.score:.2f}  {head} --{relation.name}--> {tail}")


if __name__ == "__main__":
    with exit_on_bad_input():
        main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("sample.txt"))
