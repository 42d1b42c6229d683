//! A workbench for game designers: write the rules once, then ask questions of them.
