// Fails if a table is named outside the folder of its entity: in SQL, or by handing the entity to a query.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import ts from 'typescript';
import { inProject } from './lib/project.js';

const root = process.argv[2] ?? inProject('src');
const QUERY_METHODS =
  /^(?:find|findOne|count|exists|min|distinct|insert\w*|upsert|change\w*|update|remove\w*|addRows)$/;

const sources = readdirSync(root, { recursive: true })
  .filter((name) => name.endsWith('.ts') && !name.endsWith('.spec.ts'))
  .map((name) => ts.createSourceFile(join(root, name), readFileSync(join(root, name), 'utf8'), ts.ScriptTarget.Latest));

const tables = sources.flatMap(({ fileName, text }) =>
  [...text.matchAll(/@Entity\('(\w+)'\)[^]*?\bclass (\w+)/g)].map(([, name, entity]) => ({
    name,
    entity,
    folder: ownerOf(fileName),
    inSql: new RegExp(String.raw`\b(?:FROM|JOIN|INTO|UPDATE|TABLE)\s+"?${name}\b|\b${name}\.[a-z_]+\s*[=<>)]`),
  })),
);

for (const source of sources) {
  const foreign = tables.filter(({ folder }) => !source.fileName.startsWith(folder + sep));
  const visit = (node) => {
    for (const { name, folder } of foreign.filter((table) => names(node, table, source))) {
      const { line } = source.getLineAndCharacterOfPosition(node.getStart(source));
      console.error(
        `${relative(root, source.fileName)}:${line + 1} names the table ${name}. Ask its repository in ${relative(root, folder)}.`,
      );
      process.exitCode = 1;
    }
    ts.forEachChild(node, visit);
  };
  visit(source);
}

/** `nest g resource` keeps entities one folder below their module. */
function ownerOf(entityFile) {
  return dirname(entityFile).replace(/[/\\]entities$/, '');
}

function names(node, { name, entity, inSql }, source) {
  if (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) return inSql.test(node.text);
  if (ts.isTaggedTemplateExpression(node)) return node.getText(source) === `sql\`${name}\``;
  if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return false;
  return QUERY_METHODS.test(node.expression.name.text) && node.arguments[0]?.getText(source) === entity;
}
