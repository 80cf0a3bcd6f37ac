import fuzzysort from 'fuzzysort';
import { allPages, type Page } from './pages.ts';

const squeezed = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}~]/gu, '');
const namesOf = (page: Page): string[] => [page.id, ...page.aliases, page.title];

/** The page whose id, or else whose other name, this is, whatever the case and the punctuation. */
function pageNamed(query: string, pages: readonly Page[]): Page | undefined {
  const wanted = squeezed(query);
  return (
    pages.find((page) => squeezed(page.id) === wanted) ??
    pages.find((page) => namesOf(page).some((name) => squeezed(name) === wanted))
  );
}

const LONGEST_QUERY = 80;
/** Scores of a fuzzy match, where 1 is perfect. */
const CLOSE = 0.5;
const LOOSE = 0.3;

/** A fuzzy match forgives missing letters only. Dropping each letter in turn forgives a wrong, extra or swapped one. */
const withOneLetterLess = (word: string): string[] =>
  word.length < 5 ? [] : [...word].map((_, at) => word.slice(0, at) + word.slice(at + 1));

/** The pages that a query may mean, best first: by name, then by their text, then by a mistyped name. */
export function findPages(query: string, pages: readonly Page[] = allPages()): Page[] {
  const wanted = query.trim().toLowerCase().slice(0, LONGEST_QUERY);
  if (!squeezed(wanted)) return [];
  const named = pageNamed(wanted, pages);
  if (named) return [named];
  const names = pages.flatMap((page) => namesOf(page).map((name) => ({ page, name })));
  const resembling = (attempts: string[], threshold: number): Page[] =>
    attempts
      .flatMap((attempt) => [...fuzzysort.go(attempt, names, { key: 'name', threshold, limit: 0 })])
      .sort((a, b) => b.score - a.score)
      .map(({ obj }) => obj.page);
  const mentioning = (): Page[] => pages.filter((page) => page.markdown.toLowerCase().includes(wanted));
  for (const search of [
    () => resembling([wanted], CLOSE),
    mentioning,
    () => resembling(withOneLetterLess(wanted), LOOSE),
  ]) {
    const found = search();
    if (found.length > 0) return [...new Set(found)];
  }
  return [];
}
