"""The browser extension, installed as `alloyd.extension`.

Without this file an editable install cannot find the folder. Chromium refuses an extension that
holds a name starting with an underscore, so leave those out of any copy that it is to load.
"""
