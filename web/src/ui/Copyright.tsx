export function Copyright({ owner }: { owner: string }) {
  return (
    <footer
      style={{
        padding: 16,
        color: 'var(--ant-color-text-secondary)',
        fontSize: 12,
        textAlign: 'center',
      }}
    >
      © {new Date().getFullYear()} {owner}
    </footer>
  );
}
