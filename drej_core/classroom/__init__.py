"""A live class: who may enter, where it is in the lesson, and what it has answered."""
