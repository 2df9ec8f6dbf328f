"""From a `Program` to code that a person would keep. No step here changes what it computes."""
