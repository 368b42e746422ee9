export const MCP_PROVIDER = 'cacheglass.mcp';

export const manifest = {
  contributes: { mcpServerDefinitionProviders: [{ id: MCP_PROVIDER, label: 'Cacheglass' }] },
};
