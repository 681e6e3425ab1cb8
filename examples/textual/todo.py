"""A to-do list in Textual, which keeps its items in todo.txt."""

from pathlib import Path

from textual.app import App, ComposeResult
from textual.widgets import Button, Footer, Input, OptionList

STORE = Path("todo.txt")


class Todo(App[None]):
    CSS = "OptionList { height: 1fr; border-title-color: $foreground; }"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [("ctrl+q", "quit", "Quit")]

    def compose(self) -> ComposeResult:
        yield Input(placeholder="What needs doing?")
        items = OptionList(*(STORE.read_text().splitlines() if STORE.exists() else []), markup=False)
        items.border_title = "Items"
        yield items
        yield Button("Clear all")
        yield Footer()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.query_one(OptionList).add_option(event.value)
        event.input.clear()
        self.save()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.option_list.remove_option_at_index(event.option_index)
        self.save()
        self.notify("Well done", timeout=60)

    def on_button_pressed(self) -> None:
        self.query_one(OptionList).clear_options()
        self.save()

    def save(self) -> None:
        STORE.write_text("".join(f"{item.prompt}\n" for item in self.query_one(OptionList).options))


if __name__ == "__main__":
    Todo().run()
