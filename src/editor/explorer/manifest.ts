export const manifest = {
  contributes: { views: { cacheglass: [{ id: 'cacheglass.operators', name: 'Operators' }] } },
};
