// What a release's fixture holds, shared by the script that writes one and the test that opens them all.
export const RELEASES = 'test/fixtures/releases';

/** The source's series, as it was when the fixture was written. */
export const CROW = { slug: 'crow', title: 'Salt & Crow', chapters: [1, 2, 2.5, 3], pages: 1 };
export const SITE_HOST = '127.0.0.2';
