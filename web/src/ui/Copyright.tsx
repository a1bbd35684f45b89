interface Props {
  owner: string;
  /** The owner's own wording, in place of the year and their name. */
  copyright?: string | null;
  filingNumber?: string | null;
}

/** The ministry asks that a filing number link to its register. */
const FILING_REGISTER = 'https://beian.miit.gov.cn/';

export function Copyright({ owner, copyright, filingNumber }: Props) {
  return (
    <footer
      style={{
        display: 'flex',
        flexWrap: 'wrap',
        justifyContent: 'center',
        gap: '2px 16px',
        padding: 16,
        color: 'var(--ant-color-text-secondary)',
        fontSize: 12,
        textAlign: 'center',
        overflowWrap: 'anywhere',
      }}
    >
      <span>{copyright || `© ${new Date().getFullYear()} ${owner}`}</span>
      {filingNumber && (
        <a href={FILING_REGISTER} target="_blank" rel="noreferrer" style={{ color: 'inherit' }}>
          {filingNumber}
        </a>
      )}
    </footer>
  );
}
