web: ringback serve
