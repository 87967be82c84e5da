// The folders of real transcripts, which CI names and a plain checkout does not have.

/** The folder, and what to give a test's `skip` option. */
function namedBy(variable) {
  const folder = process.env[variable];
  return { folder, skip: !folder && `${variable} is not set` };
}

/** Transcripts with known totals. */
export const corpus = () => namedBy("CARRYCOST_CORPUS");

/** Transcripts that were not picked for anything. */
export const population = () => namedBy("CARRYCOST_POPULATION");
