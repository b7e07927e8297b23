"""The MCP server that shop.yaml starts."""

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("stock")
STOCK = {"inner tube": 14, "chain": 3, "helmet": 0}


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def in_stock(item: str) -> str:
    """Say how many of an item the shop has."""
    count = STOCK.get(item.lower())
    return f"We only sell: {', '.join(STOCK)}." if count is None else f"{count} in stock."


if __name__ == "__main__":
    server.run()
