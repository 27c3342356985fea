"""Raw drone photos: their tags, cameras and pixels, and the ground under them."""
