"""Menus, dialogs and widgets. Nothing here is loaded under ``qgis_process``."""
