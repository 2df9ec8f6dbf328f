# These take minutes. They run only when named, by `./just test-install` and `./just test-images`.
collect_ignore = ["images", "install"]
