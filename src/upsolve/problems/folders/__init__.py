"""Problems that users bring: packages, Google's archive, folders of tests, and loose programs."""
